"""The builds, in which a student writes a whole model in one file. Each is checked like a sheet.

The modules named after a build hold its adapters. An adapter calls the student's function, and turns what it
does into a result that every right design shares. The expected results are in the build's check file.
"""
