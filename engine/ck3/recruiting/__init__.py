"""What to recruit: what a ruler can buy, and the ways to judge a purchase."""
