from ladri.options import ca_option as ca_option
