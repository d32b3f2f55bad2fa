import sys

from symbound.cli import main

sys.exit(main())
