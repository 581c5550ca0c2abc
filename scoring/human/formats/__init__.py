"""Files of ratings: MQM TSV, one rating a line in JSON, and brat."""
