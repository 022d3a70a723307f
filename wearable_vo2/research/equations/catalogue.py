from wearable_vo2.research.equations import CATALOGUE

__all__ = ["CATALOGUE"]
