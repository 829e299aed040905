"""What each option of a decision could be expected to cost, from what its seat knew."""
