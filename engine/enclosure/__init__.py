"""Bounds on a formula that hold on whole cells of a domain, and branch and bound over them."""
