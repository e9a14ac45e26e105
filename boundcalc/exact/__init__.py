"""What every other part needs: exact numbers, precision, errors and file reading."""
