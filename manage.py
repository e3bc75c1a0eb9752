#!/usr/bin/env python
from reviewqueue.cli import main

if __name__ == "__main__":
    main()
