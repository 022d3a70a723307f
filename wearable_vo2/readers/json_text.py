from wearable_vo2.readers.reading import parse_json

__all__ = ["parse_json"]
