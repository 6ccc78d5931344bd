"""The site's repository, as Wakeful reaches it."""
