"""What each season's fits leave behind: ratings, their history and head-to-head records."""
