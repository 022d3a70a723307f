"""Many athletes at once. Each is analysed alone, with their own profile and nobody else's."""
