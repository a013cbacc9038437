"""Vandierendonck: our reading of his study, and his rows of the ledger."""
