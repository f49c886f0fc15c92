const uint32_t weights[] = {1, 20, 30};
