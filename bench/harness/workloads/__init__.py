"""Each workload takes the settings, and adds its figures to the results."""
