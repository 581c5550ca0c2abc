"""Ranking on the site: sessions that judge the relevance of candidates."""
