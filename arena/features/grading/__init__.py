"""`arena grade`: from a download of submissions to marks and feedback."""
