from wearable_vo2.lookup import explain, sample_loader

__all__ = ["explain", "sample_loader"]
