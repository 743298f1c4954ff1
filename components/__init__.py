"""The dashboard: pages, controls and figures."""
