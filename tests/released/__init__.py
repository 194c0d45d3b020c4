"""What has been released, which every later release must keep."""
