"""Encoder and URLEncoder, with their options, character sets, streams and writers."""
