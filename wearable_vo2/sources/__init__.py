"""From folders, zips and vendor exports to the files in them, and what the export says of each."""
