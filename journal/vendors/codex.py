from journal.vendors.payloads import path_of_url as path_of_url
