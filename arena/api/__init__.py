"""The JSON API, assembled from the `api.py` of each app."""
