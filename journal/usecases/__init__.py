"""What a user can do, one file each. Every front end calls these."""
