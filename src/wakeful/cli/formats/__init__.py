"""What `wakeful check` prints. Each format is imported only when it is asked for."""
