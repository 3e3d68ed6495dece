"""Multi-seed checks run by `undervault sweep`."""
