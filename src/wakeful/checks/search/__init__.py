"""What people searched for, from Google Search Console."""
