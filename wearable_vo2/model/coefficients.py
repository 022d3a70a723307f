from wearable_vo2.method.level import Coefficients, shipped

__all__ = ["Coefficients", "shipped"]
