// Clang's CUDA header always includes this part of cuRAND, which a small toolkit does not have.
