uint8 pin
uint8 domain
float32 state
