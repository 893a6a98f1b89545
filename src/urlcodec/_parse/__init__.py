"""What is behind urlcodec.parse."""
