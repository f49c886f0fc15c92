const int16_t STEPS[2][3] = {{1, -20, 300}, {4, 5}};
