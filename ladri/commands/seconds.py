from ladri.options import Seconds as Seconds
