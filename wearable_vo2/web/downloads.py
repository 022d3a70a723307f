from wearable_vo2.web.site import csv_download

__all__ = ["csv_download"]
