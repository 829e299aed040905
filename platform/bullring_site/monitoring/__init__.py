"""What an operator watches: the workers page, and metrics."""
