"""What a run is made of: the request, the events, and their fold into `Run`. No I/O."""
