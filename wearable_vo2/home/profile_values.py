from wearable_vo2.profile_values import FieldError, parse_fields

__all__ = ["FieldError", "parse_fields"]
