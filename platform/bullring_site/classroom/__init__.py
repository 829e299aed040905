"""What a teacher takes from a season: bars, marks, submissions, and those that are alike."""
