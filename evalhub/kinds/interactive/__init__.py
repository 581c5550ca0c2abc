"""Interactive translation on the site: logs that grow, the adaptation report, and `evalhub wpa`."""
