"""Getting data in: check everything, write it hidden in short transactions, then publish it in one."""
