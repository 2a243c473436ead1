"""What people do on the site, one package for each activity."""
