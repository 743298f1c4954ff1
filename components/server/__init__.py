"""The Flask server under the pages."""
