"""What varies with what. Every stage that holds a letter fixed asks here whether it may."""
