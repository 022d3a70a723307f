from wearable_vo2.tables.cells import parser_for

__all__ = ["parser_for"]
