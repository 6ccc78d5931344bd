"""Routines, their wake-ups, their runs and the receipts."""
