DABIAO_GEN ?= dabiao-gen

build/app: main.c build/tables/primes.h
	$(CC) $(CFLAGS) -I build/tables $< -o $@

build/tables/%.h: %.txt Makefile
	$(DABIAO_GEN) pack $< --lang c --name $* -o $@
