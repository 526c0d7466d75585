    def size(self):  # want function size+3; definition
        if self.empty:  # want branch; block
            return 0  # want exit; block
        return self.count  # want exit; block
