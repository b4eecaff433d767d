"""Operations on a tree, which mutation and corrections share."""
