"""Pictures and tables of kits and runs."""
