from django.apps import AppConfig


class AdminPagesConfig(AppConfig):
    name = "evalhub.admin"
    label = "admin_pages"

    def ready(self) -> None:
        # Importing them registers them with the admin site.
        from evalhub.admin import jobs, runs, sets, tasks  # noqa: F401
