"""A command-line calculator: calc.py OPERATION A B"""

import sys


def add_numbers(a, b):
    return a + b


def multiply_numbers(a, b):
    return a * b


def divide_numbers(a, b):
    return a / b


def calculate(operation, a, b):
    # One branch for each operation.
    if operation == "add":
        result = add_numbers(a, b)
    elif operation == "subtract":
        result = subtract_numbers(a, b)
    elif operation == "multiply":
        result = multiply_numbers(a, b)
    elif operation == "divide":
        result = divide_numbers(a, b)
    else:
        sys.exit(f"unknown operation: {operation}")
    return res


if __name__ == "__main__":
    print(calculate(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
